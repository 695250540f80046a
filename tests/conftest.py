"""What all the Python tests need."""

import signal

# A shell starts a background job with SIGINT ignored. The programs under test would inherit that,
# and a test that interrupts one would wait for ever.
signal.signal(signal.SIGINT, signal.default_int_handler)
