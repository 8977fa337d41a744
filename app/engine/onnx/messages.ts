// The fields of ONNX's protocol buffers that Likeness reads and writes, under the numbers of onnx.proto.
import protobuf from 'protobufjs';

const SCHEMA = `
  syntax = "proto3";
  message Model { int64 irVersion = 1; string producerName = 2; Graph graph = 7; repeated Opset opsetImport = 8; }
  message Opset { optional string domain = 1; int64 version = 2; }
  message Graph {
    repeated Node node = 1; string name = 2; repeated Tensor initializer = 5; repeated Port input = 11; repeated Port output = 12;
  }
  message Node {
    repeated string input = 1; repeated string output = 2; string opType = 4; repeated Attribute attribute = 5; optional string domain = 7;
  }
  message Attribute {
    string name = 1; optional float f = 2; optional int64 i = 3; optional bytes s = 4; Tensor t = 5; repeated int64 ints = 8; int32 type = 20;
  }
  message Tensor {
    repeated int64 dims = 1; int32 dataType = 2; repeated float floatData = 4; repeated int64 int64Data = 7; string name = 8;
    optional bytes rawData = 9;
  }
  message Port { string name = 1; Type type = 2; }
  message Type { TensorType tensorType = 1; }
  message TensorType { int32 elemType = 1; Shape shape = 2; }
  message Shape { repeated Dimension dim = 1; }
  message Dimension { optional int64 dimValue = 1; optional string dimParam = 2; }`;

const MODEL = protobuf.parse(SCHEMA).root.lookupType('Model');

export const DATA_TYPES = { FLOAT: 1, UINT8: 2, INT8: 3, INT32: 6, INT64: 7 };
export const ATTRIBUTE_TYPES = { FLOAT: 1, INT: 2, STRING: 3, INTS: 7 };

export interface TensorMessage {
  name?: string;
  dims?: number[];
  dataType?: number;
  floatData?: number[];
  int64Data?: number[];
  rawData?: Uint8Array;
}

export interface AttributeMessage {
  name?: string;
  type?: number;
  f?: number;
  i?: number;
  s?: Uint8Array;
  t?: TensorMessage;
  ints?: number[];
}

export interface PortMessage {
  name?: string;
  type?: { tensorType?: { elemType?: number; shape?: { dim?: { dimValue?: number; dimParam?: string }[] } } };
}

interface NodeMessage {
  opType?: string;
  domain?: string;
  input?: string[];
  output?: string[];
  attribute?: AttributeMessage[];
}

interface ModelMessage {
  irVersion?: number;
  producerName?: string;
  opsetImport?: { domain?: string; version?: number }[];
  graph?: {
    name?: string;
    node?: NodeMessage[];
    initializer?: TensorMessage[];
    input?: PortMessage[];
    output?: PortMessage[];
  };
}

export function decodeModel(bytes: Uint8Array): ModelMessage {
  return MODEL.toObject(MODEL.decode(bytes), { longs: Number });
}

export function encodeModel(model: ModelMessage): Uint8Array {
  return MODEL.encode(model).finish();
}
