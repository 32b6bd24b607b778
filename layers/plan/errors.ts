/** A failure whose message gives the cause and the fix, and so is shown without a stack. */
export abstract class ShowtellError extends Error {}

/** The caller's file or option is at fault, and trying again with it cannot help. */
export class InputError extends ShowtellError {
  override readonly name: string = 'InputError';
}
