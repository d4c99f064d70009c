import threading

from autoscrape.baton import Baton


def test_a_worker_that_never_comes_back_holds_up_no_other():
    baton, requests = Baton(), []

    def work(count):
        for _ in range(count):
            with baton.laid_down():
                requests.append(threading.get_ident())

    workers = [threading.Thread(target=work, args=[n], daemon=True) for n in (1, 200, 200, 3)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join(20)

    assert len(requests) == 404
