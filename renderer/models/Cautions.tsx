import { Badge } from '@mantine/core';
import { modelCautions, type ModelStatus } from '../../app/contract/index.ts';

export function Cautions({ model }: { model: ModelStatus }) {
  return modelCautions(model).map((caution) => (
    <Badge key={caution} variant="light" color="orange" tt="none" flex="none">
      {caution}
    </Badge>
  ));
}
