CC = gcc
CFLAGS = -O2
PROGRAM ?= app

$(PROGRAM): $(patsubst %.c,%.o,$(wildcard *.c))
	$(CC) $(CFLAGS) $^ $(LDFLAGS) -o $@

check: $(PROGRAM)
	$(CC) $(CFLAGS) tests/test.c tally.o $(LDFLAGS) -o tests/test && tests/test && ./app typical-input

clean:
	rm -f $(PROGRAM) *.o tests/test
