#!/bin/sh
# Rebuilds the shipped English model in FOLDER, and scores it on EWT dev from words alone:
#     eval/neural/english.sh FOLDER && cp FOLDER/model.safetensors cxg/data/neural/
set -eu
cxg neural train propbank="$CXG_CORPORA/ewt" -o "$1" --resume \
    --frames propbank="$CXG_CORPORA/frames/propbank-frames-3.1.tar.xz" \
    --encoder FacebookAI/roberta-base --layers 4,6,8,10 --epochs 12
cxg evaluate "$CXG_CORPORA/ewt/dev.gold_conll.xz" --backend neural --model "$1"
