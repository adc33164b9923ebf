"""C++ submissions: choosing the files, building them confined, and running them through a small driver."""
