import { Checkbox, Group, TextInput } from '@mantine/core';
import { offsetText, provenanceIn, spanIn, type Gallery, type Import } from '../../app/contract/index.ts';
import { Form, type Fields } from '../shared/Form.tsx';
import { ModalButton } from '../shared/ModalButton.tsx';
import { act, call, showError } from '../shared/api.ts';
import { useEdit } from '../shared/use-edit.ts';
import { useBring } from './bring.ts';

function typedProvenance({ text }: Fields) {
  return {
    exhibit: text('exhibit'),
    camera: text('camera'),
    clockOffset: text('clockOffset'),
    clockShowed: text('clockShowed'),
    trueTime: text('trueTime'),
  };
}

function ProvenanceFields({ initial }: { initial?: ReturnType<typeof typedProvenance> }) {
  return (
    <>
      <Group grow>
        <TextInput name="exhibit" label="Exhibit reference" defaultValue={initial?.exhibit} data-autofocus />
        <TextInput name="camera" label="Camera" defaultValue={initial?.camera} />
      </Group>
      <TextInput
        name="clockOffset"
        label="Clock offset"
        description="What to add to the camera’s clock for the true time: -5m30s if it is that much fast, 0 if it is right."
        placeholder="Not known"
        defaultValue={initial?.clockOffset}
      />
      <Group grow>
        <TextInput
          name="clockShowed"
          label="Or: its clock showed"
          placeholder="2030-01-31 14:05:09"
          defaultValue={initial?.clockShowed}
        />
        <TextInput
          name="trueTime"
          label="When it was"
          placeholder="2030-01-31 13:59:39"
          defaultValue={initial?.trueTime}
        />
      </Group>
    </>
  );
}

/** Asks where files are from, and which part of a video to search, before the files are picked. */
export function AddWithDetails({ gallery }: { gallery: Gallery }) {
  const bring = useBring();
  return (
    <ModalButton label="Add an exhibit" width="lg">
      {(close) => (
        <Form
          action="Choose the files…"
          onSubmit={async (fields) => {
            const details = { ...typedProvenance(fields), from: fields.text('from'), to: fields.text('to') };
            // Checked now, so that nobody picks files only to be sent back.
            provenanceIn(details);
            spanIn(details);
            close();
            bring(gallery, fields.ticked('folders') ? 'folders' : 'files', details).catch(showError);
          }}
        >
          <ProvenanceFields />
          <Group grow>
            <TextInput name="from" label="Search videos from" placeholder="The start, or as in 1:30" />
            <TextInput name="to" label="Up to" placeholder="The end" />
          </Group>
          <Checkbox name="folders" label="Choose whole folders" />
        </Form>
      )}
    </ModalButton>
  );
}

function ProvenanceForm({ job, onSaved }: { job: Import; onSaved: () => void }) {
  const { id: importId, exhibit, camera } = job;
  const edit = useEdit(
    {
      exhibit,
      camera,
      clockOffset: job.clockOffset === null || job.clockShowed ? '' : offsetText(job.clockOffset),
      clockShowed: job.clockShowed ?? '',
      trueTime: job.trueTime ?? '',
    },
    job,
    () => call('getImport', { importId }),
  );
  return (
    <Form
      action="Save"
      onSubmit={(fields) =>
        edit
          .save(typedProvenance(fields), (provenance, seen) => act('setProvenance', { importId, provenance, seen }))
          .then(onSaved)
      }
    >
      <ProvenanceFields initial={edit.initial} />
    </Form>
  );
}

export function EditProvenance({ job }: { job: Import }) {
  return (
    <ModalButton label="Set the origin" width="lg" flex="none">
      {(close) => <ProvenanceForm job={job} onSaved={close} />}
    </ModalButton>
  );
}
