"""A worker process. It does pickled jobs until its parent closes the pipe."""

import faulthandler
import gc
import os
import pickle
import sys


def serve() -> None:
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # what a library prints is no reply
    gc.set_threshold(20_000)  # jobs make many small objects and few cycles
    # On Windows the parent starts only a launcher, so it must be told which process to watch.
    reply: object = os.getpid()
    while True:
        pickle.dump(reply, replies)
        replies.flush()
        del reply  # or a large file would be held here while the parent indexes its own copy
        faulthandler.cancel_dump_traceback_later()
        try:
            work, job, seconds = pickle.load(sys.stdin.buffer)
        except EOFError:
            return
        if seconds:  # ends a hung parser even if the parent was killed and cannot
            faulthandler.dump_traceback_later(2 * seconds, exit=True)
        try:
            reply = work(job)
        except Exception as error:  # no file's fault, such as a missing library
            reply = error


if __name__ == "__main__":
    serve()
