"""Starts the worker. Any Python can read this file, so an old one can say that it is old."""

import gc
import os
import sys

if __name__ == "__main__":
    # The leading newline ends whatever a launcher or sitecustomize has printed.
    version = str(list(sys.version_info[:2]))
    greeting = '\n{"jsonrpc": "2.0", "method": "hello", "params": {"version": ' + version + "}}\n"
    os.write(1, greeting.encode())
    if sys.version_info >= (3, 10):  # noqa: UP036
        folder = os.path.dirname(os.path.realpath(__file__))
        sys.path[:] = [folder] + [entry for entry in sys.path if entry != folder]
        # This folder is our own cache, and compiling it anew would slow every run.
        preference, sys.dont_write_bytecode = sys.dont_write_bytecode, False
        if len(sys.argv) > 1:  # A sandbox can write bytecode only to that folder.
            from toolkit_host import bytecode

            bytecode.cache_libraries_in(sys.argv.pop())
        gc.disable()
        from toolkit_host import worker

        gc.freeze()  # All this lives as long as the process, so no collection need look at it.
        gc.enable()
        sys.dont_write_bytecode = preference
        del sys.path[0]
        worker.serve()
