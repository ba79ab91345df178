# shellcheck shell=bash
# Search by meaning with a real model, which comes from Hugging Face. XQuAD is among the data of 42-public-data.sh.
data=${PUBLIC_DATA_DIR:-../shared/data}
[[ -n ${PUBLIC_DATA_DIR:-} || -d $data ]] || skip "set PUBLIC_DATA_DIR to a folder with the public test data."
source .ci/python.sh
empty_python_environment 3.13
uv pip install --quiet onnxruntime==1.32.0 tokenizers==0.23.3 huggingface_hub==2.8.0
conda_install postgresql 'pgvector>=0.8'
POSTGRES_BIN=$(dirname "$(command -v initdb)") start_postgres

log=$(scratch_directory)/endpoint.log
port=$(free_port)
HF_HUB_DISABLE_TELEMETRY=1 python scripts/embeddings-endpoint.py "$port" >"$log" 2>&1 &
on_exit kill $!
wait_until "$log" grep -qs listening "$log"

DATABASE_URL=$TEST_DATABASE_URL STATEBOARD_EMBEDDINGS_URL=http://127.0.0.1:$port STATEBOARD_EMBEDDINGS_MODEL=all-MiniLM-L6-v2 \
  npx --no -- tsx scripts/evaluate-memory-search.js "$data/xquad" --language en --by sentence
