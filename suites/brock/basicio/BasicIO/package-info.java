/**
 * A headless stand-in for Brock University's BasicIO, written from its observed behaviour.
 *
 * <p>Dialogs and prompts read the test's input, as does a named file that is not there. Windows write
 * to standard output. The original's quirks are kept, so a program behaves here as it did for its
 * author.
 */
package BasicIO;
