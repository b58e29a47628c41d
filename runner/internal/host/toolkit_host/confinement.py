"""Has the Linux kernel confine a fork further than its server."""

from __future__ import annotations

import binascii
import ctypes
import os
import resource

from . import bytecode

_PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS = 22, 38
_SECCOMP_MODE_FILTER = 2
_INSTRUCTION_SIZE = 8
_LANDLOCK_RESTRICT_SELF = 446

libc = ctypes.CDLL(None)


class _Program(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


def limit_writes(ruleset: int) -> None:
    """Applies the Landlock ruleset that Go made. Threads and processes that start later inherit it."""
    if libc.syscall(*map(ctypes.c_long, (_LANDLOCK_RESTRICT_SELF, ruleset, 0))):
        raise OSError("the kernel refused the sandbox's Landlock ruleset")
    os.close(ruleset)


def make_read_only(encoded_filter: str) -> None:
    """Installs Go's seccomp filter, which ends the process at its first call that could change anything outside it."""
    bytecode.read_only = True
    # Being ended must leave no core dump. A limit of 1 also keeps it from a crash reporter.
    hard_limit = resource.getrlimit(resource.RLIMIT_CORE)[1]
    resource.setrlimit(resource.RLIMIT_CORE, (1 if hard_limit else 0, hard_limit))
    instructions = binascii.a2b_base64(encoded_filter)
    program = _Program(len(instructions) // _INSTRUCTION_SIZE, instructions)
    for arguments in (
        (_PR_SET_NO_NEW_PRIVS, 1, 0),
        (_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, ctypes.addressof(program)),
    ):
        if libc.prctl(*map(ctypes.c_ulong, (*arguments, 0, 0))):
            os._exit(1)  # Go then makes the call in its turn, with no filter.
