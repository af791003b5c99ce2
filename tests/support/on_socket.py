"""Becomes a program whose input and output are a unix socket: on_socket.py PATH PROGRAM ARG..."""
import os
import socket
import sys

peer = socket.socket(socket.AF_UNIX)
peer.connect(sys.argv[1])
for stream in (0, 1):
    os.dup2(peer.fileno(), stream)
os.execvp(sys.argv[2], sys.argv[2:])
