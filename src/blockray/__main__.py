"""Where the `blockray` program starts."""

import gc


def run() -> None:
    # Importing and compiling make many objects and little garbage. Looking for it as often as
    # usual, and once more at exit, is a fifth of a short run.
    gc.set_threshold(200_000, 20, 20)
    from blockray.cli.app import main

    try:
        main()
    finally:
        gc.freeze()


if __name__ == "__main__":
    run()
