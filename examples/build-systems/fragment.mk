# make -f fragment.mk ARCPROF_MODE=generate && ./topwords *.c
# make -f fragment.mk
CFLAGS = -O2

topwords: main.o table.o
	$(CC) $(LDFLAGS) $^ -o $@

ARCPROF_DB = topwords.profdb
-include arcprof.mk
ifndef ARCPROF_STAMP
$(if $(filter 1,$(ARCPROF_REQUIRED)),$(error arcprof is not installed),$(warning arcprof is not installed, so the profile is not used))
endif
