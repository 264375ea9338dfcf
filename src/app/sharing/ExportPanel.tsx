import { Download } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { ExportFormat } from '../../scenario/export/index.ts';
import { Button } from '../ui/Button.tsx';
import { CopyButton } from '../ui/CopyButton.tsx';
import { useEngine } from '../worker/client.ts';
import { useAnswer } from '../worker/use-answer.ts';
import { Option, Output, Segments, Warning } from './controls.tsx';
import { download, fileStem } from './download.ts';
import { StaleWarning } from './StaleWarning.tsx';
import { sharingTasks } from './sharing-tasks.ts';

const FORMATS = [
  { id: 'markdown', title: 'Markdown' },
  { id: 'dotenv', title: 'dotenv' },
  { id: 'shell', title: 'Shell' },
  { id: 'json', title: 'JSON' },
] as const;

const EXTENSIONS: Record<ExportFormat, string> = { markdown: 'md', dotenv: 'env', shell: 'sh', json: 'json' };

/** A text box is slow with more than this many characters. Copy and Download still give all. */
const MOST_SHOWN = 100_000;

export default function ExportPanel(): ReactElement {
  const [format, setFormat] = useState<ExportFormat>('markdown');
  const [includeSecrets, setIncludeSecrets] = useState(false);
  const [ownOnly, setOwnOnly] = useState(false);
  const workload = useEngine((state) => state.screen?.table?.container.workload);
  const { value, error } = useAnswer(
    () => sharingTasks.exported({ format, includeSecrets, ownOnly }),
    [format, includeSecrets, ownOnly],
  );
  const text =
    value?.format === format && value.includeSecrets === includeSecrets && value.ownOnly === ownOnly ? value.text : '';
  return (
    <div className="flex flex-col gap-3">
      <StaleWarning>Mend the error to export what the files give now.</StaleWarning>
      <Segments label="Format" options={FORMATS} chosen={format} onChoose={setFormat} />
      <Output
        label="Exported text"
        text={text.length > MOST_SHOWN ? `${text.slice(0, MOST_SHOWN)}…` : text}
        rows={16}
      />
      {error && <Warning>{error}</Warning>}
      <div className="flex flex-wrap items-center gap-x-6 gap-y-3">
        <Option
          label="Only its own variables"
          detail="Leaves out the runtime’s and the Service links."
          checked={ownOnly}
          onChange={setOwnOnly}
        />
        <Option
          label="Include secret values"
          detail="Otherwise they are masked."
          checked={includeSecrets}
          onChange={setIncludeSecrets}
        />
        <div className="ml-auto flex gap-2">
          <Button
            icon={Download}
            disabled={text === ''}
            onClick={() => download(`${fileStem(workload)}.${EXTENSIONS[format]}`, text)}
          >
            Download
          </Button>
          <CopyButton variant="primary" disabled={text === ''} text={text}>
            Copy
          </CopyButton>
        </div>
      </div>
    </div>
  );
}
