"""One system a file. Each is an `esper.Processor` that can also be added alone."""
