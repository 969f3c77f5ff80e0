import threading

from workbench.runs.batch import uninterrupted
from workbench.runs.interrupting import InterruptibleThread


def test_a_thread_is_interrupted_only_once_the_outermost_block_has_ended():
    within, interrupted, done = threading.Event(), threading.Event(), []

    class Stepper(InterruptibleThread):
        def run(self):
            try:
                with uninterrupted():
                    with uninterrupted():
                        within.set()
                        interrupted.wait()
                    done.append("the whole edit")
                done.append("the next")
            except KeyboardInterrupt:
                done.append("stopped")

    (thread := Stepper("stepper")).start()
    within.wait()
    thread.interrupt()
    interrupted.set()
    thread.join()
    assert done == ["the whole edit", "stopped"]
