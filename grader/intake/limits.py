"""How much one hand-in may hold. Past these it is refused, and the rest of the class goes on."""

MB = 1024 * 1024

SOURCE_FILE = 4 * MB
NOTEBOOKS = 32 * MB  # together, with their output and pictures
SOURCES = 32 * MB
SOURCE_COUNT = 2_000
DATA_FILE = MB // 4  # data files past this or the next two are left out, not refused
DATA = 2 * MB
DATA_COUNT = 200
ENTRIES = 50_000  # files and folders, clutter apart
LISTED = 500_000  # entries in an archive, clutter too; a fifth of it in an archive within an archive
FOLDER_DEPTH = 40
ARCHIVE_DEPTH = 4
UNPACKED = 512 * MB  # archives within archives, together
TAR = 128 * MB  # a tar, RAR or 7z, which is unpacked as a whole
METADATA = 256 * MB  # a download's own list of students
