from concurrent.futures import ThreadPoolExecutor

from threadpoolctl import threadpool_info

from gaapp.evolution.threads import one_blas_thread


def numpy_threads():
    return {library["num_threads"] for library in threadpool_info() if "numpy" in library["filepath"]}


def limited():
    with one_blas_thread():
        return numpy_threads()


def test_the_limit_holds_on_every_thread_and_is_lifted_again():
    usual = numpy_threads()
    assert limited() <= {1}
    with ThreadPoolExecutor(1) as other:
        assert other.submit(limited).result() <= {1}
    assert numpy_threads() == usual
