"""The released home of `cxg.parser.benepar`."""
