# shellcheck shell=bash
source .ci/python.sh

apt_install chromium firefox-esr
# For the thread that Python saves.
python_environment 3.13 langgraph --requirement bench/requirements.txt
export LANGGRAPH_PYTHON=$VIRTUAL_ENV/bin/python
npm run test:inspector
# The decisions again, with the browser on one server and the agents on another.
start_postgres
npm run test:inspector -- deciding
