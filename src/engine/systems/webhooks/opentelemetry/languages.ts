import { at, itemsAt, type MapNode, type Node } from '../../../model/node.ts';
import { literal, nameOf } from '../../entries.ts';
import type { EnvEditor } from '../../env-editor.ts';
import { ATTRIBUTES } from './names.ts';

export interface Language {
  /** As in the annotation `inject-<id>`. */
  readonly id: string;
  /** Its section of an Instrumentation. */
  readonly section?: string;
  /** The variables that the webhook adds to. It skips a container that sets one with `valueFrom`. */
  readonly extended?: readonly string[];
  /** It also skips a container where the `env` of that or of the section has this name. */
  readonly refused?: string;
  /** An annotation that chooses a build of the agent, and the values that it may have. */
  readonly platform?: readonly [annotation: string, ...values: string[]];
  /** True where the operator injects it only with a flag. */
  readonly needsFlag?: boolean;
  /** Edits `env` before the Instrumentation's common variables are added, and after. */
  before?(env: EnvEditor): void;
  after?(env: EnvEditor, section: Node | undefined, platform: string): void;
}

const MOUNT = '/otel-auto-instrumentation-';
const otlp = (signal: string): MapNode => literal(`OTEL_${signal}_EXPORTER`, 'otlp');

function injectDotNet(env: EnvEditor, _section: Node | undefined, platform: string): void {
  const home = `${MOUNT}dotnet`;
  const addPath = (name: string, path: string): void => env.extend(name, `${home}/${path}`, '', `:${home}/${path}`);
  env.appendIfFree(
    literal('CORECLR_ENABLE_PROFILING', '1'),
    literal('CORECLR_PROFILER', '{918728DD-259F-4A6A-AC2B-B85E1B658318}'),
    literal(
      'CORECLR_PROFILER_PATH',
      `${home}/linux${platform.includes('musl') ? '-musl' : ''}/OpenTelemetry.AutoInstrumentation.Native.so`,
    ),
  );
  addPath('DOTNET_STARTUP_HOOKS', 'net/OpenTelemetry.AutoInstrumentation.StartupHook.dll');
  addPath('DOTNET_ADDITIONAL_DEPS', 'AdditionalDeps');
  env.appendIfFree(literal('OTEL_DOTNET_AUTO_HOME', home));
  addPath('DOTNET_SHARED_STORE', 'store');
}

/** In the order in which the webhook injects them. */
export const LANGUAGES: readonly Language[] = [
  {
    id: 'java',
    section: 'java',
    extended: ['JAVA_TOOL_OPTIONS'],
    after(env, section) {
      const folder = `${MOUNT}java-${nameOf(env.container)}`;
      const extensions =
        itemsAt(section, 'extensions').length > 0 ? ` -Dotel.javaagent.extensions=${folder}/extensions` : '';
      const options = ` -javaagent:${folder}/javaagent.jar${extensions}`;
      if (!at(env.find('JAVA_TOOL_OPTIONS'), 'valueFrom')) env.extend('JAVA_TOOL_OPTIONS', options, '', options);
    },
  },
  {
    id: 'nodejs',
    section: 'nodejs',
    extended: ['NODE_OPTIONS'],
    after(env) {
      const options = ` --require ${MOUNT}nodejs/autoinstrumentation.js`;
      if (!at(env.find('NODE_OPTIONS'), 'valueFrom')) env.extend('NODE_OPTIONS', options, '', options);
      env.appendIfFree(otlp('METRICS'));
    },
  },
  {
    id: 'python',
    section: 'python',
    extended: ['PYTHONPATH'],
    platform: ['otel-python-platform', 'glibc', 'musl'],
    before(env) {
      const [first, last] = [`${MOUNT}python/opentelemetry/instrumentation/auto_instrumentation:`, `${MOUNT}python`];
      env.extend('PYTHONPATH', first + last, first, `:${last}`);
    },
    after: (env) =>
      env.appendIfFree(
        literal('OTEL_EXPORTER_OTLP_PROTOCOL', 'http/protobuf'),
        ...['TRACES', 'METRICS', 'LOGS'].map(otlp),
      ),
  },
  {
    id: 'dotnet',
    section: 'dotnet',
    extended: ['DOTNET_STARTUP_HOOKS', 'DOTNET_ADDITIONAL_DEPS', 'DOTNET_SHARED_STORE'],
    refused: 'OTEL_DOTNET_AUTO_HOME',
    platform: ['otel-dotnet-auto-runtime', 'linux-x64', 'linux-musl-x64'],
    after: injectDotNet,
  },
  { id: 'go', needsFlag: true },
  { id: 'apache-httpd', section: 'apacheHttpd' },
  { id: 'nginx', needsFlag: true },
  { id: 'sdk' },
];

export const isExtended = (name: string): boolean =>
  name === ATTRIBUTES || LANGUAGES.some(({ extended }) => extended?.includes(name));
