INCLUDE lzmathtop.
INCLUDE lzmathuxx.
INCLUDE lzmathf01.
