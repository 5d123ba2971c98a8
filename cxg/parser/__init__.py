"""From tokens to trees: the bundled, benepar and gold parsers, and training."""

import os

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # onnxruntime reads it once, as it loads
