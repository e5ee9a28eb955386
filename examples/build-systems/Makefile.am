bin_PROGRAMS = topwords
topwords_SOURCES = main.c table.c table.h
