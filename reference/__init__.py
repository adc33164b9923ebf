"""Model solutions. They give the answer key, and a handout leaves them out."""

# Draws the mazes that every mark includes and no kit holds. It is never printed.
UNPUBLISHED_SEED = 4_294_824_619_962_988_658
