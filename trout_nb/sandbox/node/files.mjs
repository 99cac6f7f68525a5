// Lite's storage adapter. A file of the seed has no bytes of its own, so it is served as a plain picture.
// Versions are ignored, because Lite gives one when it reads and none when it writes.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";

const PICTURE = { bytes: readFileSync(new URL("picture.svg", import.meta.url)), type: "image/svg+xml" };

function metadataOf({ bytes, type }) {
  return {
    cacheControl: "no-cache",
    contentLength: bytes.length,
    size: bytes.length,
    mimetype: type,
    lastModified: new Date(),
    eTag: `"${createHash("md5").update(bytes).digest("hex")}"`,
    httpStatusCode: 200,
  };
}

export class FilesInMemory {
  #files = new Map();

  #get(bucket, key) {
    return this.#files.get(`${bucket}/${key}`) ?? PICTURE;
  }

  #put(bucket, key, file) {
    this.#files.set(`${bucket}/${key}`, file);
    return metadataOf(file);
  }

  async getObject(bucket, key) {
    const file = this.#get(bucket, key);
    return { metadata: metadataOf(file), httpStatusCode: 200, body: file.bytes };
  }

  async headObject(bucket, key) {
    return metadataOf(this.#get(bucket, key));
  }

  async uploadObject(bucket, key, _version, body, type) {
    return this.#put(bucket, key, { bytes: Buffer.from(await new Response(body).arrayBuffer()), type });
  }

  async copyObject(bucket, key, _version, newBucket, newKey) {
    return this.#put(newBucket, newKey, this.#get(bucket, key));
  }

  // Its row alone says whether a file exists, and another visit may still have that row.
  async deleteObject() {}

  async deleteObjects() {}
}
