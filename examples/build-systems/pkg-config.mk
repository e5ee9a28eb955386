# make -f pkg-config.mk MODE=generate && ./topwords *.c
# make -f pkg-config.mk -B
MODE = use
ASK = pkg-config --define-variable=db=$(CURDIR)/topwords.profdb arcprof-$(MODE)
# With -MMD, a new profile rebuilds the objects.
CFLAGS = -O2 -MMD $(shell $(ASK) --cflags)

topwords: main.o table.o
	$(CC) $^ -o $@ $(shell $(ASK) --libs)

-include main.d table.d
