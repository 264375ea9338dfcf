import { Component, type ReactNode, Suspense } from 'react';

interface Props {
  readonly fallback?: ReactNode;
  readonly children: ReactNode;
}

/** Holds a part whose code loads later. If the part fails, it says so in place, and the page keeps the reader's text. */
export class Deferred extends Component<Props, { readonly failure?: string }> {
  override state: { readonly failure?: string } = {};

  static getDerivedStateFromError(error: unknown): { failure: string } {
    return { failure: error instanceof Error ? error.message : String(error) };
  }

  override render(): ReactNode {
    const { fallback, children } = this.props;
    if (this.state.failure === undefined) return <Suspense fallback={fallback}>{children}</Suspense>;
    return (
      <p role="alert" className="bg-danger-soft px-3 py-2 wrap-anywhere text-danger">
        This part of the page could not be shown: {this.state.failure}
      </p>
    );
  }
}
