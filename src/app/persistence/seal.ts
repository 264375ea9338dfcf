// WebCrypto is absent on plain HTTP, and cannot finish while the page unloads.
import { xchacha20poly1305 } from '@noble/ciphers/chacha.js';
import { hexToBytes, managedNonce } from '@noble/ciphers/utils.js';

const cipherFor = managedNonce(xchacha20poly1305);

/** Encrypts a value's JSON under a key of 32 bytes, given in hex. */
export const seal = (value: unknown, key: string): Uint8Array =>
  cipherFor(hexToBytes(key)).encrypt(new TextEncoder().encode(JSON.stringify(value)));

/** Throws where the key is another, or the bytes are damaged. */
export const unseal = (bytes: Uint8Array, key: string): unknown =>
  JSON.parse(new TextDecoder().decode(cipherFor(hexToBytes(key)).decrypt(bytes)));
