import threading

from gaapp.gui.network_tab.state import NetworkTabState
from gaapp.gui.network_tab.view import CalculatingView
from gaapp.gui.threads import threads


def test_a_page_that_is_left_gives_up_its_work_and_takes_it_up_on_return(user):
    may_end, finished, shown = threading.Event(), [], []

    def work(report):
        may_end.wait()
        report()
        finished.append("done")
        return 42

    class Slow(CalculatingView):
        show_result = staticmethod(shown.append)

        def draw(self):
            self.calculate("the same", work)

    view = user.show(Slow(NetworkTabState()))
    view.hide()
    may_end.set()
    assert threads.wait(10_000) and not finished
    view.show()
    user.wait_until(lambda: shown)
    assert (finished, shown) == (["done"], [42])
