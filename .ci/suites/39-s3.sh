# shellcheck shell=bash
# Artifacts in a bucket, on conda-forge's SeaweedFS.
apt_install curl
conda_install seaweedfs=4.18
start_postgres

# The SDK gets all it needs here, so it reads no profile and asks no other address.
unset "${!AWS_@}"
s3_port=$(free_port)
export AWS_ENDPOINT_URL=http://127.0.0.1:$s3_port AWS_REGION=us-east-1 AWS_EC2_METADATA_DISABLED=true
export AWS_ACCESS_KEY_ID=stateboard AWS_SECRET_ACCESS_KEY=stateboard-secret
export AWS_CONFIG_FILE=/dev/null AWS_SHARED_CREDENTIALS_FILE=/dev/null TEST_BUCKET=artifacts

seaweed=$(scratch_directory)
cat >"$seaweed/s3.json" <<JSON
{"identities": [
  {"name": "admin", "credentials": [{"accessKey": "admin", "secretKey": "admin"}], "actions": ["Admin"]},
  {
    "name": "stateboard",
    "credentials": [{"accessKey": "$AWS_ACCESS_KEY_ID", "secretKey": "$AWS_SECRET_ACCESS_KEY"}],
    "actions": ["Read", "Write", "List"]
  }
]}
JSON
ports=(-s3.port="$s3_port" -s3.port.iceberg=0)
for port in {master,volume,filer}.port{,.grpc} s3.port.grpc; do ports+=("-$port=$(free_port)"); done
weed server -dir="$seaweed" -ip=127.0.0.1 -master.telemetry=false -master.peers=none -volume.max=100 \
  -master.volumeSizeLimitMB=256 -s3 -s3.config="$seaweed/s3.json" "${ports[@]}" \
  -s3.localSocket="$seaweed/s3.sock" -filer.localSocket="$seaweed/filer.sock" >"$seaweed/log" 2>&1 &
on_exit kill -KILL "$!"
disown
wait_until "$seaweed/log" curl --silent --output /dev/null "$AWS_ENDPOINT_URL"
# A new SeaweedFS takes about 15 seconds to give a bucket its volumes. Uploads stall until then, so wait for it here.
node --no-warnings --input-type=module --eval "import { S3 } from '@aws-sdk/client-s3';
  const s3 = new S3({ credentials: { accessKeyId: 'admin', secretAccessKey: 'admin' } });
  for (const Bucket of ['$TEST_BUCKET', 'versioned']) await s3.createBucket({ Bucket });
  for (const Bucket of ['$TEST_BUCKET', 'versioned']) await s3.putObject({ Bucket, Key: 'first', Body: 'x'.repeat(1e6) });
  await s3.putBucketVersioning({ Bucket: 'versioned', VersioningConfiguration: { Status: 'Enabled' } });"

# With TEST_BUCKET, each test server keeps its artifacts there. These files store or read some.
run_tests test/artifacts/{content,lineage,bucket} test/history/forks test/transfer/{files,round-trip}
