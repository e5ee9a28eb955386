# make -f fragment.mk ARCPROF_MODE=generate && ./topwords *.c
# make -f fragment.mk
CFLAGS = -O2

topwords: main.o table.o
	$(CC) $(LDFLAGS) $^ -o $@

ARCPROF_DB = topwords.profdb
include arcprof.mk
