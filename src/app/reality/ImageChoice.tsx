import { FileUp, Package } from 'lucide-react';
import { type ReactElement, useRef, useState } from 'react';
import { LIMITS } from '../../engine/limits.ts';
import { useWorkbench } from '../state/workbench.ts';
import { Button } from '../ui/Button.tsx';
import { useAnswer } from '../worker/use-answer.ts';
import { realityTasks } from './reality-tasks.ts';

/** A path never begins with a slash, and the empty one means no file. */
const AUTOMATIC = '/';

function choose(image: string, path: string): void {
  const { scenario, setSettings } = useWorkbench.getState();
  const others = Object.entries(scenario.settings?.images ?? {}).filter(([other]) => other !== image);
  const entries = path === AUTOMATIC ? others : [...others, [image, path]];
  setSettings({ images: entries.length > 0 ? Object.fromEntries(entries) : undefined });
}

function addFile(image: string, name: string, text: string): void {
  const { scenario, change } = useWorkbench.getState();
  const { files, settings, view } = scenario;
  let path = name;
  for (let number = 2; Object.hasOwn(files, path); number += 1) path = `image-${number}/${name}`;
  change(`Added ${path}`, {
    ...scenario,
    files: { ...files, [path]: text },
    settings: { ...settings, images: { ...settings?.images, [image]: path } },
    view: { ...view, file: path },
  });
}

/** Chooses or adds the Dockerfile or config JSON that is an image's layer of the table. */
export function ImageChoice({ image }: { image: string }): ReactElement {
  const images = useWorkbench((state) => state.scenario.settings?.images);
  const chosen = images && Object.hasOwn(images, image) ? images[image] : undefined;
  const { paths = [], inUse } = useAnswer(() => realityTasks.imageFiles(), []).value ?? {};
  const [problem, setProblem] = useState<string>();
  const picker = useRef<HTMLInputElement>(null);

  async function take(source: Blob, name?: string): Promise<void> {
    try {
      if (source.size > LIMITS.inputSize) throw new Error(`It is past the limit of ${LIMITS.inputSize / 2 ** 20} MiB.`);
      const text = await source.text();
      const path = name ?? (/^\s*[[{]/.test(text) ? 'image.json' : 'Dockerfile');
      // Pasted text has to show by itself that it is a Dockerfile.
      const isKnown = await realityTasks.describesImage({ path: name ?? '', text });
      if (!isKnown) throw new Error('It is neither a Dockerfile nor the JSON of docker inspect or crane config.');
      addFile(image, path, text);
      setProblem(undefined);
    } catch (error) {
      setProblem(`Nothing was added. ${error instanceof Error ? error.message : error}`);
    }
  }

  return (
    <fieldset aria-label="Image" className="flex min-w-0 flex-wrap items-center gap-2 border-b px-3 py-2">
      <span className="flex min-w-0 flex-auto items-center gap-2">
        <Package aria-hidden size={15} className="shrink-0 text-muted" />
        <span className="shrink-0">ENV of</span>
        <span title={image} className="truncate font-mono">
          {image}
        </span>
      </span>
      {(paths.length > 0 || chosen) && (
        <select
          aria-label="Image file"
          className="field max-w-56 truncate"
          value={chosen ?? AUTOMATIC}
          onChange={({ target }) => choose(image, target.value)}
        >
          <option value={AUTOMATIC}>{chosen === undefined ? `Automatic: ${inUse ?? 'no file'}` : 'Automatic'}</option>
          <option value="">No file</option>
          {[...new Set([...paths, ...(chosen ? [chosen] : [])])].map((path) => (
            <option key={path}>{path}</option>
          ))}
        </select>
      )}
      <input
        aria-label="Paste a Dockerfile or an image’s config JSON"
        placeholder="Paste a Dockerfile or docker inspect…"
        className="field w-64 @max-xl:w-32 @max-xl:flex-1"
        value=""
        onChange={() => setProblem('Paste the whole Dockerfile or JSON here; it then opens in the editor.')}
        onPaste={(event) => {
          event.preventDefault();
          take(new Blob([event.clipboardData.getData('text/plain')]));
        }}
      />
      <Button
        icon={FileUp}
        aria-label="Open a Dockerfile or an image’s config JSON"
        onClick={() => picker.current?.click()}
      />
      <input
        ref={picker}
        type="file"
        hidden
        onChange={({ target }) => {
          const file = target.files?.[0];
          if (file) take(file, file.name);
          target.value = '';
        }}
      />
      {problem && (
        <p role="alert" className="basis-full text-danger">
          {problem}
        </p>
      )}
    </fieldset>
  );
}
