# shellcheck shell=bash
# Patroni with the configuration in docs/failover.md. It mostly waits for Patroni's timers.
apt_install postgresql procps python3-venv
# Debian's etcd would start a service, and its Patroni is too old.
conda_install 'etcd=3.4'
# Patroni runs as another user, who has to reach its Python and the temporary folders.
TMPDIR=$(scratch_directory)
export TMPDIR
/usr/bin/python3 -m venv "$TMPDIR/patroni"
PATH=$TMPDIR/patroni/bin:$PATH
pip install --quiet --disable-pip-version-check --requirement .ci/patroni.txt
run_tests --config test/failover/vitest.config.js
