"""Has the Linux kernel end this process at its first system call that could change anything outside it."""

from __future__ import annotations

import binascii
import ctypes
import os
import resource

from . import surroundings

_PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS = 22, 38
_SECCOMP_MODE_FILTER = 2
_INSTRUCTION_SIZE = 8

_libc = ctypes.CDLL(None)


class _Program(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


def confine(encoded_filter: str) -> None:
    """Installs the seccomp filter that Go made. Threads that start later inherit it."""
    surroundings.read_only = True
    # Being ended must leave no core dump. A limit of 1 also keeps it from a crash reporter.
    hard_limit = resource.getrlimit(resource.RLIMIT_CORE)[1]
    resource.setrlimit(resource.RLIMIT_CORE, (1 if hard_limit else 0, hard_limit))
    instructions = binascii.a2b_base64(encoded_filter)
    program = _Program(len(instructions) // _INSTRUCTION_SIZE, instructions)
    for arguments in (
        (_PR_SET_NO_NEW_PRIVS, 1, 0),
        (_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, ctypes.addressof(program)),
    ):
        if _libc.prctl(*map(ctypes.c_ulong, (*arguments, 0, 0))):
            os._exit(1)  # Go then makes the call in its turn, with no filter.
