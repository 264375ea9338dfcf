import { gzipSync } from 'node:zlib';
import { packTar } from 'modern-tar';

export const tarOf = (files) =>
  packTar(
    Object.entries(files).map(([name, content]) => {
      const body = Buffer.from(content);
      return { header: { name, size: body.length, mtime: new Date(0) }, body };
    }),
  );

export const tgzOf = async (files) => gzipSync(await tarOf(files));
