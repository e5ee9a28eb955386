# A project that knows nothing of arcprof.  debian/rules and topwords.spec optimise it.
CFLAGS ?= -O2

topwords: main.o table.o
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -o $@

check: topwords
	./topwords main.c table.c

install: topwords
	install -D topwords $(DESTDIR)/usr/bin/topwords

clean:
	$(RM) topwords *.o
