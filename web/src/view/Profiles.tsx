import { useId, useState } from "preact/hooks";
import type { Library } from "../state/library";
import { messageOf } from "../state/notices";
import { Button, Dialog } from "./controls";

interface ProfilesProps {
  library: Library;
  profile: string;
  onChange: (profile: string) => void;
}

/** Chooses a profile, or makes one. */
export function Profiles({ library, profile, onChange }: ProfilesProps) {
  const [isAdding, setAdding] = useState(false);
  const id = useId();
  const add = (name: string) => {
    onChange(library.addProfile(name));
    setAdding(false);
  };
  return (
    <div class="row profiles">
      <div class="field">
        <label for={id}>Profile</label>
        <select id={id} value={profile} onChange={(event) => onChange(event.currentTarget.value)}>
          {[...new Set([...library.profiles.value, profile])].map((name) => (
            <option key={name} value={name}>
              {name}
            </option>
          ))}
        </select>
      </div>
      <Button icon="add" label="New profile" onClick={() => setAdding(true)} />
      {isAdding && <NewProfile onAdd={add} onClose={() => setAdding(false)} />}
    </div>
  );
}

function NewProfile({ onAdd, onClose }: { onAdd: (name: string) => void; onClose: () => void }) {
  const [error, setError] = useState("");
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    try {
      onAdd(String(new FormData(event.target as HTMLFormElement).get("name")));
    } catch (cause) {
      setError(messageOf(cause));
    }
  };
  return (
    <Dialog title="New profile" onClose={onClose}>
      <form onSubmit={submit}>
        <label class="field">
          <span>Name</span>
          <input type="text" name="name" autocomplete="off" />
        </label>
        <p class="error" role="alert">
          {error}
        </p>
        <button type="submit" class="button primary">
          Add
        </button>
      </form>
    </Dialog>
  );
}
