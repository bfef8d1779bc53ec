/** A finding's priority: its order, and its badge in every format of the report. */
import type { Finding } from '../formats/index.js';

export type Priority = NonNullable<Finding['priority']>;

interface BadgeColours {
  fill: `#${string}`;
  border: `#${string}`;
  text: `#${string}`;
}

/** The most urgent first. Each fill is lighter than the one before, so that a grey print keeps the order. */
export const BADGE_COLOURS: Record<Priority, BadgeColours> = {
  critical: { fill: '#6b0a14', border: '#6b0a14', text: '#ffffff' },
  high: { fill: '#c8480c', border: '#c8480c', text: '#ffffff' },
  medium: { fill: '#f5bd4f', border: '#f5bd4f', text: '#1a1f26' },
  low: { fill: '#dfe7f0', border: '#dfe7f0', text: '#1a1f26' },
  note: { fill: '#ffffff', border: '#b4bcc7', text: '#5e6975' },
};

export const PRIORITIES = Object.keys(BADGE_COLOURS) as Priority[];
