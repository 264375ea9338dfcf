import { ChevronsUpDown } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Side } from '../../engine/scenario.ts';
import ContainerList from '../inspector/ContainerList.tsx';
import { ContainerName } from '../inspector/ContainerName.tsx';
import { Popover } from '../ui/Popover.tsx';
import { useOverview } from '../worker/client.ts';
import { type Axis, CONTAINERS, isSameSide } from './axes.ts';

interface Props {
  /** The accessible name. */
  readonly name: string;
  readonly axis: Axis | undefined;
  readonly side: Side;
  /** What to call a side that is none of the axis's choices, as one from a link may be. */
  readonly label: string | undefined;
  readonly onChange: (side: Side) => void;
}

function ContainerSide({ name, side, onChange }: Props): ReactElement {
  const containers = useOverview()?.containers ?? [];
  const chosen = containers.find(({ id }) => id === side.container);
  return (
    <Popover
      label="Containers"
      className="min-w-0 justify-between!"
      panel={(close) => (
        <ContainerList
          containers={containers}
          chosen={side.container ?? ''}
          onPick={(container) => onChange({ container })}
          onChosen={close}
        />
      )}
    >
      <span className="sr-only">{name}: </span>
      {chosen ? (
        <ContainerName container={chosen} />
      ) : (
        <span className="truncate text-danger">{side.container} is gone</span>
      )}
      <ChevronsUpDown aria-hidden size={14} className="shrink-0 text-muted" />
    </Popover>
  );
}

export function SidePicker(props: Props): ReactElement {
  const { name, axis, side, label, onChange } = props;
  if (axis?.id === CONTAINERS) return <ContainerSide {...props} />;
  const choices = axis?.choices ?? [];
  const index = choices.findIndex((choice) => isSameSide(choice.side, side));
  return (
    <select
      aria-label={name}
      className="field w-full truncate font-semibold"
      value={index}
      onChange={({ target }) => onChange({ ...side, ...choices[Number(target.value)]?.side })}
    >
      {index < 0 && <option value={-1}>{label}</option>}
      {choices.map((choice, at) => (
        <option key={choice.label} value={at}>
          {choice.label}
        </option>
      ))}
    </select>
  );
}
