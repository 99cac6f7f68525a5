import * as Select from "@radix-ui/react-select";

interface ChoiceProps {
  id: string;
  value: string;
  options: Record<string, string>;
  onChange: (value: string) => void;
}

const Choice = ({ id, value, options, onChange }: ChoiceProps) => (
  <Select.Root value={value} onValueChange={onChange}>
    <Select.Trigger id={id} className="button outline choice">
      <Select.Value placeholder="Choose one" />
    </Select.Trigger>
    <Select.Portal>
      <Select.Content className="menu" position="popper">
        {Object.entries(options).map(([option, label]) => (
          <Select.Item key={option} value={option}>
            <Select.ItemText>{label}</Select.ItemText>
          </Select.Item>
        ))}
      </Select.Content>
    </Select.Portal>
  </Select.Root>
);

export default Choice;
