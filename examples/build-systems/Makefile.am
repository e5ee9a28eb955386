AM_CFLAGS = $(ARCPROF_CFLAGS)
AM_LDFLAGS = $(ARCPROF_LDFLAGS)

bin_PROGRAMS = topwords
topwords_SOURCES = main.c table.c table.h
