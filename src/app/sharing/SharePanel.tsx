import { Download } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { counted, listed } from '../../engine/model/prose.ts';
import { toolsThatCut } from '../../scenario/link-length.ts';
import { appAddress } from '../navigation/address.ts';
import { useVisit } from '../navigation/visit.ts';
import { Button } from '../ui/Button.tsx';
import { CopyButton } from '../ui/CopyButton.tsx';
import { useEngine } from '../worker/client.ts';
import { useAnswer } from '../worker/use-answer.ts';
import { Option, Output, Segments, Warning } from './controls.tsx';
import { download, fileStem } from './download.ts';
import { SecretList } from './SecretList.tsx';
import { ShareContents } from './ShareContents.tsx';
import { StaleWarning } from './StaleWarning.tsx';
import { sharingTasks } from './sharing-tasks.ts';
import { embedSnippet, markdownLink } from './snippets.ts';
import type { SharePreview } from './tasks.ts';

const FORMS = [
  { id: 'link', title: 'Link' },
  { id: 'markdown', title: 'Markdown' },
  { id: 'embed', title: 'Embed' },
  { id: 'file', title: 'File' },
] as const;

export type ShareForm = (typeof FORMS)[number]['id'];

const TEXTS = {
  link: { label: 'Link', copy: 'Copy link', write: (app: string, fragment: string): string => app + fragment },
  markdown: { label: 'Markdown link', copy: 'Copy Markdown', write: markdownLink },
  embed: { label: 'Embed snippet', copy: 'Copy snippet', write: embedSnippet },
} as const;

const isOnThisMachine = (): boolean => ['localhost', '127.0.0.1', '[::1]'].includes(location.hostname);

function LinkOutput({ form, preview }: { form: keyof typeof TEXTS; preview?: SharePreview }): ReactElement {
  const { label, copy, write } = TEXTS[form];
  const app = appAddress();
  const text = preview?.fragment ? write(app, preview.fragment) : '';
  const length = app.length + (preview?.length ?? 0);
  const tools = form === 'embed' ? [] : toolsThatCut(length);
  const remedy = preview?.choices.onlyContainer
    ? 'Send a file instead.'
    : 'Keep only what this container needs, or send a file.';
  return (
    <>
      <Output label={label} text={text} rows={3} wrap />
      <div className="flex items-center justify-between gap-3">
        <p role="status" className="text-xs text-muted">
          {preview ? counted(length, 'character') : 'Making the link…'}
          {preview &&
            isOnThisMachine() &&
            '. It points at this machine, so others need whyenv running at the same address.'}
        </p>
        <CopyButton variant="primary" disabled={text === ''} text={text}>
          {copy}
        </CopyButton>
      </div>
      {preview && !preview.fragment && <Warning>This is too long for a browser to open. {remedy}</Warning>}
      {preview?.fragment && tools.length > 0 && (
        <Warning>
          This link is too long for {listed(tools)}. {remedy}
        </Warning>
      )}
    </>
  );
}

function Summary({ preview: { choices, hidden, redacted } }: { preview: SharePreview }): ReactElement {
  if (choices.includeSecrets) return <p className="font-medium text-warn">Included as they are.</p>;
  if (choices.strict) return <p className="text-muted">Names, images and the form of the files are still shared.</p>;
  const found = hidden.total > 0 ? '' : redacted ? 'No more were found. ' : 'None were found. ';
  return <p className="text-muted">{found}An unmarked secret is missed. Read the files below, or hide every value.</p>;
}

export default function SharePanel({ initialForm }: { initialForm: ShareForm }): ReactElement {
  const [form, setForm] = useState(initialForm);
  const [includeSecrets, setIncludeSecrets] = useState(false);
  const [onlyContainer, setOnlyContainer] = useState(false);
  const [strict, setStrict] = useState(false);
  const [switched, setSwitched] = useState<ReadonlyMap<string, boolean>>(new Map());
  const container = useEngine((state) => state.screen?.table?.container);
  const isLesson = useVisit((state) => state.visit?.origin === 'lesson');
  const choices = { includeSecrets, onlyContainer, strict, switched: [...switched], isLesson };
  const asked = JSON.stringify(choices);
  const { value: latest, error } = useAnswer(() => sharingTasks.preview(choices), [asked]);
  // The link from before a box was unticked may hold secrets, so it must not be there to copy.
  const preview = JSON.stringify(latest?.choices) === asked ? latest : undefined;
  const lists = {
    switched,
    onSwitch: (id: string, isHidden: boolean): void => setSwitched(new Map(switched).set(id, isHidden)),
  };

  async function handleSave(): Promise<void> {
    download(`${fileStem(container?.workload)}.whyenv.json`, await sharingTasks.scenarioFile(choices));
  }

  return (
    <div className="flex flex-col gap-3">
      <StaleWarning>What you share has the error, and not that table.</StaleWarning>
      <Segments label="Share as" options={FORMS} chosen={form} onChoose={setForm} />
      {form === 'file' ? (
        <div className="flex items-center justify-between gap-3">
          <p className="text-muted">For what is too big for a link. Drop the file on whyenv to open it.</p>
          <Button variant="primary" icon={Download} disabled={!preview} onClick={handleSave}>
            Save file
          </Button>
        </div>
      ) : (
        <LinkOutput form={form} preview={preview} />
      )}
      {error && <Warning>{error}</Warning>}
      {preview && preview.changed.length > 0 && (
        <Warning>
          Redaction changes the result for {listed(preview.changed)}. Open the link and check it before you send it.
        </Warning>
      )}
      <div className="grid gap-3 border-t pt-3 sm:grid-cols-2">
        <Option
          label="Only what this container needs"
          detail="Leaves out the other objects and files."
          checked={onlyContainer}
          disabled={!container}
          onChange={setOnlyContainer}
        />
        <Option
          label="Hide every value"
          detail="Strict mode. Names and winners stay."
          checked={strict}
          onChange={(checked) => {
            setStrict(checked);
            setIncludeSecrets(false);
            setSwitched(new Map());
          }}
        />
        <Option
          label="Include secret values"
          detail="Whoever gets this can read them."
          checked={includeSecrets}
          onChange={(checked) => {
            setIncludeSecrets(checked);
            setStrict(false);
          }}
        />
      </div>
      {latest && (
        <section aria-label="Secrets" aria-busy={!preview} className="flex flex-col gap-2 border-t pt-3">
          <h3 className="font-semibold">Secrets</h3>
          <Summary preview={latest} />
          <SecretList title={latest.choices.strict ? 'Left in' : 'Doubtful, and left in'} {...latest.left} {...lists} />
          <SecretList title="Hidden" {...latest.hidden} {...lists} />
        </section>
      )}
      {latest && (
        <section aria-label="What goes in" aria-busy={!preview} className="border-t pt-3">
          <h3 className="mb-2 font-semibold">What goes in</h3>
          <ShareContents preview={latest} />
        </section>
      )}
    </div>
  );
}
