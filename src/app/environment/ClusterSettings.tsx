import type { ReactElement, ReactNode } from 'react';
import type { Settings } from '../../engine/scenario.ts';
import { useWorkbench } from '../state/workbench.ts';
import { useOverview } from '../worker/client.ts';

const { setSettings } = useWorkbench.getState();

const FIELD = 'field w-44 shrink-0 max-sm:w-28';

function Setting({ title, about, children }: { title: string; about: string; children: ReactNode }): ReactElement {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the children are the control.
    <label className="flex items-center gap-3">
      <span className="flex-1">
        <span className="block font-semibold">{title}</span>
        <span className="text-muted">{about}</span>
      </span>
      {children}
    </label>
  );
}

/** The settings that belong to no system. */
export function ClusterSettings({ settings }: { settings: Settings }): ReactElement {
  const isCluster = useOverview()?.build.builder === 'gitops';
  const textBox = (name: 'namespace' | 'repository', placeholder: string): ReactElement => (
    <input
      className={FIELD}
      placeholder={placeholder}
      spellCheck={false}
      autoCapitalize="off"
      value={settings[name] ?? ''}
      onChange={({ target }) => setSettings({ [name]: target.value.trim() || undefined })}
    />
  );
  return (
    <div className="grid gap-3 p-4">
      <Setting title="Namespace" about="For objects that name none, like kubectl -n.">
        {textBox('namespace', 'default')}
      </Setting>
      {(isCluster || settings.repository !== undefined) && (
        <Setting title="Repository" about="The git URL of these files. A source with another is not read.">
          {textBox('repository', 'as the files suggest')}
        </Setting>
      )}
      <Setting title="Apply" about="Server-side, as by Helm 4 and Flux, refuses a name twice in env.">
        <select
          className={FIELD}
          value={String(settings.serverSideApply ?? '')}
          onChange={({ target: { value } }) => setSettings({ serverSideApply: value ? value === 'true' : undefined })}
        >
          <option value="">as the builder does</option>
          <option value="true">server-side</option>
          <option value="false">client-side</option>
        </select>
      </Setting>
      <label className="flex cursor-pointer gap-2">
        <input
          type="checkbox"
          className="mt-0.5 size-4 shrink-0"
          checked={settings.complete === true}
          onChange={({ target }) => setSettings({ complete: target.checked || undefined })}
        />
        <span>
          <span className="block font-semibold">These files are all that the cluster holds</span>
          <span className="text-muted">A ConfigMap or Secret that they lack is then missing, not just unknown.</span>
        </span>
      </label>
    </div>
  );
}
