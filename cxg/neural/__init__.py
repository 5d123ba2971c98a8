"""The unified semantic role labeller of Conia, Bacciu and Navigli (2021): the extra `neural`."""

from cxg.errors import require_extra

require_extra("neural", "torch", "transformers", "safetensors")
