import { defineRule, type Finding } from '../model/finding.ts';
import { scalarAt, textOf } from '../model/node.ts';
import { headOriginOf } from '../model/origin.ts';
import type { ContainerContext } from './context.ts';

const invalidImage = defineRule(
  'invalid-image',
  'error',
  'The kubelet cannot parse the name of an image. Only with `complete`.',
  'Write it as `host/path:tag`, with the path in lower case.',
);

/** A host, a lower-case path, a tag and a digest. It lets some through that the kubelet would not. */
const IMAGE_NAME = /^(?:[-\w.:[\]]+\/)?[-a-z0-9._/]+(?::\w[-\w.]*)?(?:@[-\w+.]+:[\da-fA-F]{32,})?$/;

/** In part of a cluster the name is often a placeholder that a pipeline fills, so it is left alone there. */
export function imageFault({ spec, cluster, pod }: ContainerContext): Finding | undefined {
  const image = scalarAt(spec, 'image');
  if (
    !cluster.settings.complete ||
    pod.refusal ||
    pod.workload.system ||
    !image ||
    image.parts ||
    IMAGE_NAME.test(textOf(image))
  )
    return undefined;
  const summary = 'This is no image name, so the container cannot be created.';
  return invalidImage({
    at: headOriginOf(image),
    summary,
    remedy: 'Write it as host/path:tag, with the path in lower case.',
    realError: 'InvalidImageName',
  });
}
