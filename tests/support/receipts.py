from vidcause.store.receipts import Audit, Order, receipted

ORDER = Order("test", [], [], {})


def as_job(main, *arguments, **options):
    """Call it as a rule would, always under one receipt."""
    with receipted(ORDER):
        return main(*arguments, **options)


def is_outdated():
    return bool(Audit().outdated(ORDER))
