"""memcached-client.py PORT ROUNDS: each round stores a value, gets it, deletes it and misses it."""

import os
import socket
import sys

port, rounds = map(int, sys.argv[1:])
with socket.create_connection(("127.0.0.1", port)) as connection:
    replies = connection.makefile("rb")
    for number in range(rounds):
        key = f"key-{os.getpid()}-{number}"
        value = "v" * (number % 700 + 1)
        connection.sendall(f"set {key} 0 0 {len(value)}\r\n{value}\r\n"
                           f"get {key}\r\ndelete {key}\r\nget {key}\r\n".encode())
        wanted = (f"STORED\r\nVALUE {key} 0 {len(value)}\r\n{value}\r\nEND\r\n"
                  "DELETED\r\nEND\r\n").encode()
        reply = replies.read(len(wanted))
        if reply != wanted:
            sys.exit(f"memcached answered {reply!r}")
