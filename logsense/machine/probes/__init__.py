"""The probes: one module each, named as in a signature, with a function `probe(look, **arguments)`.

The log may be a stranger's. A probe only reads: it never runs, imports or loads what it finds.
"""
