-- A blob's bytes may be an object in a bucket. `object` is its URL, which is stored before the first byte is sent.
-- `owner` names the database and the artifact store of the only servers that may delete the object.
ALTER TABLE blobs ADD COLUMN object text, ADD COLUMN owner text, ADD COLUMN size bigint;

-- A chunk with no bytes keeps the digest of that part of the object.
ALTER TABLE blob_chunks ALTER bytes DROP NOT NULL;
